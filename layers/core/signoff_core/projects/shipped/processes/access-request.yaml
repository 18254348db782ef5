title: Access request
description: IT grants access, and is reminded to take it away on its last day.
category: people
grants:
  - {right: START, subject: everyone}
specification:
  schema_version: 1
  input_type:
    kind: OBJECT
    schema:
      type: object
      required: [system, until, reason]
      additionalProperties: false
      x-order: [system, level, until, reason]
      properties:
        system: {type: string, title: System, minLength: 1, maxLength: 120}
        level: {type: string, title: Level, enum: [Read, Write, Administrator], default: Read}
        until: {type: string, title: Needed until, format: date-time}
        reason: {type: string, title: Reason, format: multiline, maxLength: 2000}
  settings:
    title_template: Access to {system} for {$starter.name}
    number_format: ACC-{year}-{seq:5}
    summary_fields: [level, until]
    policies:
      - {name: IT grants all access, require: [grant]}
      - {name: The CEO approves administrators, when: level == "Administrator", require: [ceo]}
    separation: {exclude: [starter]}
  body:
    graph:
      nodes:
        - {id: start, shape: wf-start, data: {title: Submitted}}
        - id: manager
          shape: wf-approval
          data:
            title: Manager approval
            assigneeRule: starter-manager
            emptyAssignee: starter-leader
        - {id: level, shape: wf-exclusive, data: {title: 'Administrator?'}}
        - {id: ceo, shape: wf-approval, data: {title: CEO approval, assigneeRule: 'post:ceo'}}
        - {id: grant, shape: wf-approval, data: {title: Grant the access, assigneeRule: 'role:it'}}
        - {id: period, shape: wf-timer, data: {title: While it is needed, targetTime: until}}
        - id: revoke
          shape: wf-approval
          data:
            title: Take the access away
            assigneeRule: role:it
            rejectPolicy: forbid
        - {id: done, shape: wf-end, data: {title: Access ended}}
      edges:
        - {source: start, target: manager}
        - {source: manager, target: level}
        - {source: level, target: ceo, data: {condition: level == "Administrator", order: 1}}
        - {source: level, target: grant}
        - {source: ceo, target: grant}
        - {source: grant, target: period}
        - {source: period, target: revoke}
        - {source: revoke, target: done}
