title: Purchase
description: Signing limits, budgets, and the CFO from 50,000.
category: money
grants:
  - {right: START, subject: everyone}
specification:
  schema_version: 1
  input_type:
    kind: OBJECT
    schema:
      type: object
      required: [item, lines, supplier, quote]
      additionalProperties: false
      x-order: [item, category, cost_centre, lines, amount, supplier, quote, new_supplier, justification, supplier_risk]
      properties:
        item: {type: string, title: What is bought, minLength: 1, maxLength: 120}
        category: {title: Category, type: string, enum: [Goods, Software, Services], default: Goods}
        cost_centre: {type: string, title: Cost centre, enum: [Engineering, Operations, Sales], default: Engineering}
        lines:
          type: array
          title: Order lines
          minItems: 1
          maxItems: 100
          items:
            type: object
            required: [qty, price]
            additionalProperties: false
            x-order: [description, qty, price]
            properties:
              description: {type: string, title: Description, maxLength: 120}
              qty: {type: integer, title: Quantity, minimum: 1}
              price: {type: number, title: Unit price, exclusiveMinimum: 0, multipleOf: 0.01}
        amount: {type: number, title: Amount, multipleOf: 0.01}
        supplier: {type: string, title: Supplier, minLength: 1, maxLength: 120}
        quote: {type: string, title: Quote number, minLength: 1, maxLength: 60}
        new_supplier: {type: boolean, title: First order from them, default: false}
        justification: {type: string, title: Why it is needed, format: multiline, maxLength: 2000}
        supplier_risk: {type: string, title: Supplier risk, enum: [Low, Medium, High], readOnly: true}
  settings:
    title_template: 'Purchase: {item}'
    computed: {amount: 'sum(lines, qty * price)'}
    unique: [[supplier, quote]]
    totals: {spend: amount, recent: amount}
    validations:
      - {check: $total.spend <= 2 * lookup("budgets").limit, message: This would take the cost centre past twice its budget. Ask Finance to raise the budget first.}
    policies:
      - {name: 'From 50,000 up, the CFO approves', when: amount >= 50000, require: [cfo]}
      - {name: Within a signing limit, authority: $approver.attributes.limit >= $total.recent}
    separation: {exclude: [starter], distinct: [[manager, finance, cfo]]}
    number_format: PR-{year}-{seq:5}
    summary_fields: [amount, supplier]
  body:
    graph:
      nodes:
        - {id: start, shape: wf-start, data: {title: Submitted}}
        - id: manager
          shape: wf-approval
          data:
            title: Manager approval
            assigneeRule: starter-managers-until:$approver.attributes.limit >= $total.recent
        - {id: fork, shape: wf-parallel, data: {title: Review together}}
        - id: finance
          shape: wf-approval
          data:
            title: Finance review
            assigneeRule: role:finance
            eligible: ['dept-tree:finance']
            fieldPermissions: {lines: write, cost_centre: write}
        - id: review
          shape: wf-approval
          data:
            title: Specialist review
            assigneeRule: table:doa
            selfApproval: leader
        - id: supplier
          shape: wf-subprocess
          data:
            title: Supplier check
            definitionId: supplier-check
            inputs: {supplier: supplier, new_supplier: new_supplier}
            outputs: {supplier_risk: risk}
        - {id: join, shape: wf-parallel, data: {title: All reviews done}}
        - {id: size, shape: wf-exclusive, data: {title: 'Large, or over budget?'}}
        - id: cfo
          shape: wf-approval
          data:
            title: CFO approval
            assigneeRule: post:cfo
            eligible: ['post:cfo', 'dept-leader:company']
            eligibleWhen: $approver.attributes.limit >= amount
        - {id: order, shape: wf-cc, data: {title: Tell procurement, recipients: ['role:procurement']}}
        - {id: approved, shape: wf-end, data: {title: Approved}}
      edges:
        - {source: start, target: manager}
        - {source: manager, target: fork}
        - {source: fork, target: finance}
        - {source: fork, target: review}
        - {source: fork, target: supplier}
        - {source: finance, target: join}
        - {source: review, target: join}
        - {source: supplier, target: join}
        - {source: join, target: size}
        - {source: size, target: cfo, data: {condition: amount >= 50000 || $total.spend > lookup("budgets").limit, order: 1}}
        - {source: size, target: order}
        - {source: cfo, target: order}
        - {source: order, target: approved}
