"""The enrol action and the list and forget services."""

import threading
import time
from collections.abc import Callable
from typing import Any

from kinect_monitor_msgs.action import Enroll
from kinect_monitor_msgs.srv import ForgetPerson, ListPeople
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.clock import Clock, ClockType
from rclpy.executors import MultiThreadedExecutor
from rclpy.node import Node

from gait_recognition.cycles.cycle import Walk
from gait_recognition.enrolment.collection import LiveEnrolment
from gait_recognition.enrolment.gallery import MAX_CYCLES, checked_name
from gait_recognition.identifier import GaitIdentifier
from skeleton_core.errors import InputError

DEFAULT_CYCLES, DEFAULT_TIMEOUT = 10, 120.0


class PeopleNode(Node):  # type: ignore[misc]
    """Refitting a gallery takes seconds, so this runs on threads of its own and never stalls the stream."""

    def __init__(
        self, namespace: str, identifier: GaitIdentifier, on_forget: Callable[[str], object]
    ) -> None:
        super().__init__(
            "gait_gallery", namespace=namespace, use_global_arguments=False, start_parameter_services=False
        )
        self.enrolment: LiveEnrolment | None = None  # the stream's thread feeds it
        self.problems: list[str] = []
        self._identifier, self._gallery = identifier, identifier.gallery
        self._on_forget = on_forget
        self._enrolling, self._stopping = threading.Lock(), threading.Event()
        self._reload()  # a damaged gallery is only reported: fall alerts may share this process
        self.create_service(ListPeople, "people/list", self._list)
        self.create_service(ForgetPerson, "people/forget", self._forget)
        self.create_timer(0.5, self._reload, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self._server = ActionServer(
            self,
            Enroll,
            "people/enroll",
            self._enroll,
            callback_group=ReentrantCallbackGroup(),
            cancel_callback=lambda _goal: CancelResponse.ACCEPT,
        )
        self._executor = MultiThreadedExecutor(num_threads=3)
        self._executor.add_node(self)
        self._thread = threading.Thread(target=self._executor.spin, daemon=True)
        self._thread.start()

    def destroy_node(self) -> None:
        self._stopping.set()
        with self._enrolling:
            self._executor.shutdown()
        self._thread.join()
        self._server.destroy()
        super().destroy_node()

    def _reload(self) -> None:
        try:
            if self._identifier.refresh():
                self.problems = []
        except (InputError, OSError) as error:
            self.problems = [str(error)]

    def _list(self, _request: Any, _response: Any) -> Any:
        try:
            people = self._gallery.people()
        except InputError as error:
            return ListPeople.Response(error=str(error))
        return ListPeople.Response(names=[one.name for one in people], cycles=[one.cycles for one in people])

    def _forget(self, request: Any, _response: Any) -> Any:
        try:
            try:
                person = self._gallery.forget(request.name)
                self._reload()
            finally:
                self._on_forget(checked_name(request.name))
        except InputError as error:
            return ForgetPerson.Response(success=False, message=str(error))
        return ForgetPerson.Response(success=True, message=f"Forgot {person.name}.")

    def _enroll(self, goal: Any) -> Any:
        if not self._enrolling.acquire(blocking=False):
            goal.abort()
            return Enroll.Result(message="Somebody else is being enrolled; wait for that, or cancel it.")
        try:
            (person,) = self._gallery.enroll([self._collect(goal)])
            goal.succeed()
            return Enroll.Result(success=True, message=f"{person.name} now has {person.cycles} cycles.")
        except InputError as error:
            (goal.canceled if goal.is_cancel_requested else goal.abort)()
            return Enroll.Result(message=str(error))
        finally:
            self.enrolment = None
            self._enrolling.release()

    def _collect(self, goal: Any) -> Walk:
        request, reported = goal.request, 0
        name, wanted = checked_name(request.name), min(request.cycles, MAX_CYCLES) or DEFAULT_CYCLES
        deadline = time.monotonic() + (request.timeout if request.timeout > 0 else DEFAULT_TIMEOUT)
        self.enrolment = enrolment = LiveEnrolment(wanted)
        while reported <= wanted:
            if reported <= len(enrolment.cycles):
                text = f"{reported} of {wanted} cycles"
                goal.publish_feedback(Enroll.Feedback(cycles=reported, cycles_needed=wanted, message=text))
                reported += 1
            elif self._stopping.wait(0.05) or goal.is_cancel_requested:
                raise InputError("Cancelled; the gallery is unchanged.")
            elif enrolment.lost or time.monotonic() > deadline:
                raise InputError(
                    f"{'The walker left the view' if enrolment.lost else 'Time ran out'} after "
                    f"{len(enrolment.cycles)} of {wanted} cycles, and the gallery is unchanged; "
                    "have one person walk to and fro with the whole body in view."
                )
        return Walk(name, enrolment.cycles)
