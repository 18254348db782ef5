title: Business trip
description: Finance also approves a trip abroad or above 3,000.
category: money
grants:
  - {right: START, subject: everyone}
specification:
  schema_version: 1
  input_type:
    kind: OBJECT
    schema:
      type: object
      required: [destination, first_day, last_day, cost]
      additionalProperties: false
      x-order: [destination, abroad, first_day, last_day, cost, purpose]
      properties:
        destination: {type: string, title: Destination, minLength: 1, maxLength: 120}
        abroad: {type: boolean, title: Abroad, default: false}
        first_day: {type: string, title: First day, format: date}
        last_day: {type: string, title: Last day, format: date}
        cost: {type: number, title: Estimated cost, exclusiveMinimum: 0, multipleOf: 0.01}
        purpose: {type: string, title: Purpose, format: multiline, maxLength: 2000}
  settings:
    title_template: Trip to {destination}
    number_format: TRV-{year}-{seq:5}
    summary_fields: [cost, first_day]
    calendar: office
    validations:
      - {check: last_day >= first_day, message: The last day is before the first.}
    policies:
      - {name: Finance approves costly and foreign trips, when: cost > 3000 || abroad, require: [finance]}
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
            deadlines:
              - {after: 2 workdays, action: remind}
              - {after: 3 workdays, action: escalate, to: 'starter-manager:2'}
        - {id: size, shape: wf-exclusive, data: {title: 'Costly, or abroad?'}}
        - {id: finance, shape: wf-approval, data: {title: Finance review, assigneeRule: 'role:finance'}}
        - {id: approved, shape: wf-end, data: {title: Approved}}
      edges:
        - {source: start, target: manager}
        - {source: manager, target: size}
        - {source: size, target: finance, data: {condition: cost > 3000 || abroad, order: 1}}
        - {source: size, target: approved}
        - {source: finance, target: approved}
