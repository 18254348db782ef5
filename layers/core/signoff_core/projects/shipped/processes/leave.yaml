title: Leave
description: Long or unpaid leave also goes to HR.
category: people
grants:
  - {right: START, subject: everyone}
specification:
  schema_version: 1
  input_type:
    kind: OBJECT
    schema:
      type: object
      required: [first_day, last_day]
      additionalProperties: false
      x-order: [kind, first_day, last_day, days, reason]
      properties:
        kind: {type: string, title: Kind of leave, enum: [Annual, Sick, Parental, Unpaid], default: Annual}
        first_day: {type: string, title: First day, format: date}
        last_day: {type: string, title: Last day, format: date}
        days: {type: integer, title: Working days}
        reason: {type: string, title: Reason, format: multiline, maxLength: 2000}
  settings:
    title_template: '{kind} leave: {$starter.name}, from {first_day}'
    number_format: LV-{year}-{seq:5}
    summary_fields: [first_day, days]
    calendar: office
    computed: {days: 'workdays("office", first_day, last_day)'}
    validations:
      - {check: days >= 1, message: There is no working day from the first day to the last.}
    policies:
      - {name: HR approves long leave, when: days > 5, require: [hr]}
  body:
    graph:
      nodes:
        - {id: start, shape: wf-start, data: {title: Leave requested}}
        - id: manager
          shape: wf-approval
          data:
            title: Manager approval
            assigneeRule: starter-leader
            selfApproval: leader
            emptyAssignee: starter-manager
            deadlines:
              - {after: 2 workdays, action: remind}
              - {after: 3 workdays, action: escalate, to: 'starter-manager:2'}
        - {id: length, shape: wf-exclusive, data: {title: 'Long or unpaid?'}}
        - {id: hr, shape: wf-approval, data: {title: HR approval, assigneeRule: 'role:hr', selfApproval: leader}}
        - id: planner
          shape: wf-cc
          data:
            title: Tell the office
            recipients: ['role:it']
            fieldPermissions: {reason: hidden}
        - {id: approved, shape: wf-end, data: {title: Approved}}
      edges:
        - {source: start, target: manager}
        - {source: manager, target: length}
        - {source: length, target: hr, label: 'Over 5 days, or unpaid', data: {condition: days > 5 || kind == 'Unpaid', order: 1}}
        - {source: length, target: planner}
        - {source: hr, target: planner}
        - {source: planner, target: approved}
