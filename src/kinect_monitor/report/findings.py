"""What a recording shows, in plain words, the most urgent first."""

from collections.abc import Iterator
from dataclasses import dataclass

from kinect_monitor.report.highlights import worst_moments
from kinect_monitor.report.placement import FAIR, GOOD
from kinect_monitor.report.summary import (
    ACTION_NEEDED,
    REBA_LEVELS,
    RULA_LEVELS,
    Summary,
    TimedAlert,
    level_of,
)
from kinect_monitor.report.wording import clock, counted, duration, listed, percent, posture_name
from skeleton_core.alert_kinds import AlertKind
from skeleton_core.results import Posture

_TONES = ("critical", "warning", "info", "good")
_WORTH_ACTING_ON = 0.1  # share of the scored time at a level that calls for change
_BRIEF = 1.0  # seconds; less time than this at a level may be the tracker's noise
_ADVICE = {
    Posture.STAND_BEND_BACK: "Raising the work towards elbow height would straighten the back.",
    Posture.STAND_BEND_EXTEND: "Bringing the work closer and higher would shorten the reach.",
    Posture.STAND_TWIST: "Placing the work in front, or leaving room to step round, would avoid the twist.",
    Posture.SIT_BEND_NECK: "Raising the screen or the work towards eye level would ease the neck.",
    Posture.SIT_BEND_BACK: "Check the heights of chair and desk, and that the backrest is used.",
    Posture.CROUCH: "Lifting the work off the floor would spare the knees.",
}


@dataclass(frozen=True)
class Finding:
    """One statement at the top of a report."""

    tone: str  # one of _TONES
    headline: str
    detail: str


def findings_of(summary: Summary) -> list[Finding]:
    found = list(_alerts(summary))
    if summary.total.seconds:
        found += [*_risk(summary), *_upper_limbs(summary), *_postures(summary), *_tracking(summary)]
        if not summary.alerts:
            detail = "No fall was detected, and no posture was held beyond its limit."
            found.append(Finding("good", "No alert was raised.", detail))
    else:
        detail = "This says nothing about safety. Check that the camera covers the place of interest."
        found.append(Finding("warning", "Nobody was tracked for long enough to assess.", detail))
    return sorted(found, key=lambda finding: _TONES.index(finding.tone))


def _alerts(summary: Summary) -> Iterator[Finding]:
    def when(timed: TimedAlert) -> str:
        name = summary.alert_subjects.get(timed.alert.id)
        return clock(timed.start, summary.duration) + (f" ({name})" if name else "")

    for kind in AlertKind:
        if alerts := [timed for timed in summary.alerts if timed.alert.kind == kind]:
            detail = f"At {listed([when(timed) for timed in alerts], 4)}."
            if kind != AlertKind.FALL:
                longest = duration(max(timed.seconds(summary.duration) for timed in alerts))
                detail += f" {'The longest' if len(alerts) > 1 else 'It'} lasted {longest}."
            if still_open := sum(timed.end is None for timed in alerts):
                detail += f" {counted(still_open, 'alert was', 'alerts were')} still open at the end."
            times = f" {len(alerts)} times" if len(alerts) > 1 else ""
            yield Finding(kind.severity, f"{kind.headline}{times}.", detail)


def _risk(summary: Summary) -> Iterator[Finding]:
    total = summary.total
    if not total.scored:
        detail = "REBA and RULA need an upright or seated body whose trunk is in view."
        yield Finding("warning", "No posture could be scored for risk.", detail)
        return
    high, medium = total.at_least(REBA_LEVELS["high"]), total.at_least(ACTION_NEEDED)
    share = f"{duration(medium)}, or {percent(medium, total.scored)} of the scored time"
    detail = ""
    for subject, worst in worst_moments(summary.subjects, 1):
        detail = (
            f" The worst posture held was REBA {worst.reba}, {level_of(worst.reba)} risk: "
            f"{subject.name} at {clock(worst.time, summary.duration)}, {posture_name(worst.label)}."
        )
    most = max(summary.subjects, key=lambda subject: subject.exposure.at_least(ACTION_NEEDED))
    if len(summary.subjects) > 1 and medium >= _BRIEF:
        detail += f" {most.name} was exposed longest, for {duration(most.exposure.at_least(ACTION_NEEDED))}."
    if high >= _BRIEF:
        headline = f"Whole-body risk was high for {duration(high)}, and medium or above for {share}."
        yield Finding("critical", headline, "At high risk, REBA calls for the task to be changed." + detail)
    elif medium >= max(_BRIEF, _WORTH_ACTING_ON * total.scored):
        advice = "At medium risk, REBA calls for a closer look and for change soon."
        yield Finding("warning", f"Whole-body risk was medium or above for {share}.", advice + detail)
    else:
        low = percent(total.scored - medium, total.scored)
        headline = f"Whole-body risk was low or negligible for {low} of the scored time."
        yield Finding("info" if medium >= _BRIEF else "good", headline, detail.strip())


def _upper_limbs(summary: Summary) -> Iterator[Finding]:
    total = summary.total
    strained = float(total.rula[RULA_LEVELS["change soon"] :].sum())
    if strained >= max(_BRIEF, _WORTH_ACTING_ON * total.scored):
        headline = f"Neck and arms were strained for {percent(strained, total.scored)} of the scored time."
        detail = f"For {duration(strained)} RULA was 5 or more, which calls for change."
        yield Finding("warning", headline, detail)


def _postures(summary: Summary) -> Iterator[Finding]:
    total = summary.total
    ranked = total.postures.most_common()
    strained = next(((label, seconds) for label, seconds in ranked if label in _ADVICE), None)
    if strained and strained[1] >= max(_BRIEF, 0.02 * total.seconds):
        label, seconds = strained
        headline = f"The most common awkward posture was {posture_name(label)}."
        detail = f"It took {duration(seconds)}, or {percent(seconds, total.seconds)} of the time."
        yield Finding("info", headline, f"{detail} {_ADVICE[Posture(label)]}")
    else:
        label, seconds = ranked[0]
        detail = f"It took {duration(seconds)}, or {percent(seconds, total.seconds)} of the time."
        if label == Posture.UNKNOWN:
            yield Finding("warning", "The posture was often not recognised.", detail)
        else:
            yield Finding("info", f"The most common posture was {posture_name(label)}.", detail)


def _tracking(summary: Summary) -> Iterator[Finding]:
    tracking = summary.tracking
    if tracking.reliability < (FAIR + GOOD) / 2:
        detail = (
            f"Joints were {percent(tracking.reliability)} reliable on average; see the advice on placement."
        )
        yield Finding("warning", "Tracking was weak, so treat the scores with care.", detail)
    parts = [
        part.replace("_", " ") for part in ("trunk", "legs", "upper_arm") if tracking.assumed[part] > 0.5
    ]
    if parts:
        detail = f"For most of the time the {listed(parts)} could not be measured, and counted as neutral."
        yield Finding("warning", "The true risk may be higher than the scores.", detail)
