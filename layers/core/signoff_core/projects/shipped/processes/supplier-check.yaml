title: Supplier check
description: Part of every purchase.
category: money
grants:
  - {right: CALL, subject: everyone}
specification:
  schema_version: 1
  input_type:
    kind: OBJECT
    schema:
      type: object
      required: [supplier]
      additionalProperties: false
      x-order: [supplier, new_supplier, risk]
      properties:
        supplier: {type: string, title: Supplier, minLength: 1, maxLength: 120}
        new_supplier: {type: boolean, title: First order from them, default: true}
        risk: {type: string, title: Risk, enum: [Low, Medium, High], default: Low}
  settings:
    title_template: 'Supplier check: {supplier}'
    policies:
      - {name: A new supplier is vetted, when: new_supplier, require: [vetting]}
  body:
    graph:
      nodes:
        - {id: start, shape: wf-start, data: {title: Check requested}}
        - {id: known, shape: wf-exclusive, data: {title: 'New supplier?'}}
        - id: vetting
          shape: wf-approval
          data:
            title: Vet the supplier
            assigneeRule: role:procurement
            selfApproval: leader
            fieldPermissions: {risk: write}
        - {id: cleared, shape: wf-end, data: {title: Cleared}}
      edges:
        - {source: start, target: known}
        - {source: known, target: vetting, label: First order, data: {condition: new_supplier, order: 1}}
        - {source: known, target: cleared}
        - {source: vetting, target: cleared}
