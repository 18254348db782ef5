title: Contract
description: Legal and finance review together, and the CEO signs from 100,000.
category: money
grants:
  - {right: START, subject: everyone}
specification:
  schema_version: 1
  input_type:
    kind: OBJECT
    schema:
      type: object
      required: [party, value, ends_on]
      additionalProperties: false
      x-order: [party, value, ends_on, terms]
      properties:
        party: {type: string, title: Other party, minLength: 1, maxLength: 120}
        value: {type: number, title: Total value, exclusiveMinimum: 0, multipleOf: 0.01}
        ends_on: {type: string, title: Ends on, format: date}
        terms: {type: string, title: Main terms, format: multiline, maxLength: 2000}
  settings:
    title_template: Contract with {party}
    number_format: CON-{year}-{seq:5}
    summary_fields: [value, ends_on]
    policies:
      - {name: Legal and finance review every contract, require: [legal, finance]}
      - {name: 'From 100,000 up, the CEO approves', when: value >= 100000, require: [ceo]}
    separation: {exclude: [starter], distinct: [[legal, finance]]}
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
        - {id: fork, shape: wf-parallel, data: {title: Review together}}
        - id: legal
          shape: wf-approval
          data:
            title: Legal review
            assigneeRule: role:legal
            commentRequired: true
        - {id: finance, shape: wf-approval, data: {title: Finance review, assigneeRule: 'role:finance'}}
        - {id: join, shape: wf-parallel, data: {title: All reviews done}}
        - {id: size, shape: wf-exclusive, data: {title: 'Large contract?'}}
        - {id: ceo, shape: wf-approval, data: {title: CEO approval, assigneeRule: 'post:ceo'}}
        - {id: approved, shape: wf-end, data: {title: Approved}}
      edges:
        - {source: start, target: manager}
        - {source: manager, target: fork}
        - {source: fork, target: legal}
        - {source: legal, target: join}
        - {source: join, target: size}
        - {source: fork, target: finance}
        - {source: finance, target: join}
        - {source: size, target: ceo, data: {condition: value >= 100000, order: 1}}
        - {source: size, target: approved}
        - {source: ceo, target: approved}
