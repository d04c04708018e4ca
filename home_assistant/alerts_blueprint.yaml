blueprint:
  name: kinect_monitor alerts
  description: >-
    Notifies a phone of a fall, repeats that until somebody acknowledges it, and also notifies when the room is
    not being watched. Make one automation for each camera.
  domain: automation
  homeassistant:
    min_version: 2024.11.0
  input:
    attention:
      name: The camera's "Needs attention"
      selector:
        entity:
          filter: {integration: mqtt, domain: binary_sensor, device_class: safety}
    problem:
      name: The camera's "Problem"
      selector:
        entity:
          filter: {integration: mqtt, domain: binary_sensor, device_class: problem}
    acknowledge:
      name: The camera's "Acknowledge"
      selector:
        entity:
          filter: {integration: mqtt, domain: button}
    picture:
      name: The camera's "Last fall"
      selector:
        entity:
          filter: {integration: mqtt, domain: image}
    notify:
      name: Whom to notify
      description: An action such as notify.mobile_app_my_phone, or a notify group for several phones.
      selector:
        text:
    repeat:
      name: How often an alert is repeated
      default: /2
      selector:
        select:
          options:
            - {label: Every minute, value: /1}
            - {label: Every two minutes, value: /2}
            - {label: Every five minutes, value: /5}
    outage:
      name: How long a problem must last to be told
      description: It is then repeated on the hour.
      default: {seconds: 30}
      selector:
        duration:

# No run waits for an answer, so a restart of Home Assistant ends no repeating.
mode: parallel
max: 20

trigger_variables:
  problem: !input problem

variables:
  attention: !input attention
  acknowledge: !input acknowledge
  picture: !input picture
  room: "{{ device_attr(attention, 'name_by_user') or device_attr(attention, 'name') or 'Monitor' }}"

triggers:
  - {id: alert, trigger: state, entity_id: !input attention}
  - {id: alert, trigger: time_pattern, minutes: !input repeat}
  - {id: problem, trigger: template, value_template: "{{ not is_state(problem, 'off') }}", for: !input outage}
  - {id: reminder, trigger: time_pattern, minutes: 0}
  - {id: reminder, trigger: homeassistant, event: start}
  - {id: answer, trigger: event, event_type: mobile_app_notification_action}

actions:
  - choose:
      - alias: Tell of an alert
        conditions:
          - {condition: trigger, id: alert}
          - {condition: state, entity_id: !input attention, state: "on"}
        sequence:
          - action: !input notify
            data:
              title: "{{ room }}{{ ' (replay)' if state_attr(attention, 'replay') else '' }}"
              message: "{{ state_attr(attention, 'message') or 'Somebody may need help.' }}"
              data:
                tag: "{{ attention }}"
                image: "{{ '/api/image_proxy/' ~ picture if state_attr(attention, 'pictured') else '' }}"
                actions:
                  - {action: "{{ acknowledge }}", title: Acknowledge}
                # To sound at night: the first three are for Android, and the last is for iOS.
                ttl: 0
                priority: high
                channel: alarm_stream
                push: {interruption-level: critical, sound: {name: default, critical: 1, volume: 1.0}}

      - alias: Acknowledge from the notification
        conditions:
          - {condition: trigger, id: answer}
          - "{{ trigger.event.data.action == acknowledge }}"
        sequence:
          - {action: button.press, target: {entity_id: !input acknowledge}}

      - alias: Tell that the room is not being watched
        conditions:
          - {condition: trigger, id: [problem, reminder]}
        sequence:
          - if: {condition: trigger, id: reminder}
            then: {delay: !input outage}
          - condition: template
            value_template: "{{ not is_state(problem, 'off') }}"
          - action: !input notify
            data:
              title: "{{ room }} is not being watched"
              message: >-
                {{ state_attr(problem, 'explanation') if is_state(problem, 'on')
                   else 'The monitor is unavailable: check its computer, the network and the MQTT broker.' }}
              data: {tag: "{{ problem }}", ttl: 0, priority: high, push: {interruption-level: time-sensitive}}
