# Automations for cameras in the namespaces bedroom and hall. Put your own entities and phone in, and add them to
# automations.yaml. Both notify when the monitor cannot tell.

- id: kinect_monitor_out_of_bed
  alias: Out of bed at night
  triggers:
    - trigger: state
      entity_id: binary_sensor.bedroom_in_bed
      from: "on"
      for: {minutes: 20}
  conditions:
    - {condition: time, after: "23:00:00", before: "06:00:00"}
  actions:
    - action: notify.mobile_app_my_phone
      data:
        title: Out of bed
        message: Nobody has been seen in bed for 20 minutes.

- id: kinect_monitor_no_movement
  alias: No movement by morning
  triggers:
    - {trigger: time, at: "09:30:00"}
  conditions:
    - condition: template
      value_template: >-
        {{ ['sensor.bedroom_last_movement', 'sensor.hall_last_movement']
           | map('states') | map('as_timestamp', 0) | max < as_timestamp(today_at('05:00')) }}
  actions:
    - action: notify.mobile_app_my_phone
      data:
        title: No movement this morning
        message: Nobody has been seen walking since 5 o'clock.
