title: Change of rules
description: Finance approves a change, and the CFO too if it weakens a control.
grants:
  - {right: START, subject: 'role:finance'}
specification:
  schema_version: 1
  input_type:
    kind: OBJECT
    schema:
      type: object
      required: [name, digest]
      additionalProperties: false
      x-order: [name, reason, weakens, digest]
      properties:
        name: {type: string, title: What changes}
        reason: {type: string, title: Reason, format: multiline}
        weakens: {type: integer, title: Controls weakened, default: 0}
        digest: {type: string, title: Digest}
  settings:
    number_format: CHG-{year}-{seq:5}
    summary_fields: [name, weakens]
    policies:
      - {name: The CFO approves weaker controls, when: weakens > 0, require: [cfo]}
    separation: {exclude: [starter]}
  body:
    graph:
      nodes:
        - {id: start, shape: wf-start, data: {title: Submitted}}
        - {id: finance, shape: wf-approval, data: {title: Finance review, assigneeRule: 'role:finance'}}
        - {id: weaker, shape: wf-exclusive, data: {title: 'Weakens a control?'}}
        - {id: cfo, shape: wf-approval, data: {title: CFO approval, assigneeRule: 'post:cfo'}}
        - {id: approved, shape: wf-end, data: {title: Approved}}
      edges:
        - {source: start, target: finance}
        - {source: finance, target: weaker}
        - {source: weaker, target: cfo, data: {condition: weakens > 0, order: 1}}
        - {source: weaker, target: approved}
        - {source: cfo, target: approved}
