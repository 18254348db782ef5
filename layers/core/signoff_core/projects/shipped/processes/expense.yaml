title: Expense claim
description: Above 5,000, finance countersigns.
category: money
grants:
  - {right: START, subject: everyone}
specification:
  schema_version: 1
  input_type:
    kind: OBJECT
    schema:
      type: object
      required: [purpose, amount]
      additionalProperties: false
      x-order: [purpose, amount, category, notes]
      properties:
        purpose: {type: string, title: Purpose, minLength: 1, maxLength: 120}
        amount: {type: number, title: Amount, exclusiveMinimum: 0, multipleOf: 0.01}
        category: {type: string, title: Category, enum: [Travel, Meals, Equipment, Training, Other], default: Other}
        notes: {type: string, title: Notes, format: multiline, maxLength: 2000}
  settings:
    title_template: 'Expense: {purpose}'
    number_format: EXP-{year}-{seq:5}
    summary_fields: [amount, category]
    policies:
      - {name: 'Above 5,000, finance approves', when: amount > 5000, require: [finance]}
    separation: {exclude: [starter]}
  body:
    graph:
      nodes:
        - {id: start, shape: wf-start, data: {title: Claim submitted}}
        - id: manager
          shape: wf-approval
          data:
            title: Manager approval
            assigneeRule: starter-leader
            selfApproval: leader
            timeoutMinutes: 2880
            maxReminders: 3
            emptyAssignee: starter-manager
        - {id: rejected, shape: wf-end, data: {title: Rejected, outcome: rejected}}
        - {id: size, shape: wf-exclusive, data: {title: 'Large claim?'}}
        - id: finance
          shape: wf-approval
          data:
            title: Finance sign-off
            assigneeRule: role:finance
            approvalMode: countersign
            fieldPermissions: {category: write}
        - {id: payroll, shape: wf-cc, data: {title: Tell payroll, recipients: ['role:hr']}}
        - {id: approved, shape: wf-end, data: {title: Approved}}
      edges:
        - {source: start, target: manager}
        - {source: manager, target: size, data: {edgeType: 1}}
        - {source: manager, target: rejected, data: {edgeType: 2}}
        - {source: size, target: finance, data: {condition: amount > 5000, order: 1}}
        - {source: size, target: payroll}
        - {source: finance, target: payroll}
        - {source: payroll, target: approved}
