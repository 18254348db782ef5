title: Invoice
description: No invoice is paid twice, and the CFO approves from 20,000.
category: money
grants:
  - {right: START, subject: everyone}
specification:
  schema_version: 1
  input_type:
    kind: OBJECT
    schema:
      type: object
      required: [supplier, invoice_number, amount, due_on]
      additionalProperties: false
      x-order: [supplier, invoice_number, amount, due_on, notes]
      properties:
        supplier: {type: string, title: Supplier, minLength: 1, maxLength: 120}
        invoice_number: {type: string, title: Invoice number, minLength: 1, maxLength: 60}
        amount: {type: number, title: Amount, exclusiveMinimum: 0, multipleOf: 0.01}
        due_on: {type: string, title: Due on, format: date}
        notes: {type: string, title: Notes, format: multiline, maxLength: 2000}
  settings:
    title_template: Invoice {invoice_number} from {supplier}
    number_format: INV-{year}-{seq:5}
    summary_fields: [amount, due_on]
    calendar: office
    unique: [[supplier, invoice_number]]
    policies:
      - {name: Finance checks every invoice, require: [finance]}
      - {name: 'From 20,000 up, the CFO approves', when: amount >= 20000, require: [cfo]}
    separation: {exclude: [starter], distinct: [[manager, finance]]}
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
        - {id: finance, shape: wf-approval, data: {title: Finance review, assigneeRule: 'role:finance'}}
        - {id: size, shape: wf-exclusive, data: {title: 'Large invoice?'}}
        - {id: cfo, shape: wf-approval, data: {title: CFO approval, assigneeRule: 'post:cfo'}}
        - {id: approved, shape: wf-end, data: {title: Approved}}
      edges:
        - {source: start, target: manager}
        - {source: manager, target: finance}
        - {source: finance, target: size}
        - {source: size, target: cfo, data: {condition: amount >= 20000, order: 1}}
        - {source: size, target: approved}
        - {source: cfo, target: approved}
