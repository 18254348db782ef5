title: Onboarding
description: Accounts, equipment, and a check-in after a week.
category: people
grants:
  - {right: START, subject: everyone}
specification:
  schema_version: 1
  input_type:
    kind: OBJECT
    schema:
      type: object
      required: [name, job_title]
      additionalProperties: false
      x-order: [name, job_title, laptop, account]
      properties:
        name: {type: string, title: New colleague, minLength: 1, maxLength: 120}
        job_title: {type: string, title: Job title, minLength: 1, maxLength: 120}
        laptop: {type: string, title: Laptop, enum: [Standard, Workstation], default: Standard}
        account: {type: object, title: Account, readOnly: true, properties: {login: {type: string, title: Login}, email: {type: string, title: Email}}}
  settings:
    title_template: 'Onboarding: {name}'
    number_format: ONB-{year}-{seq:5}
    summary_fields: [job_title]
    policies:
      - {name: HR checks every contract, require: [hr]}
  body:
    graph:
      nodes:
        - {id: start, shape: wf-start, data: {title: Offer accepted}}
        - {id: hr, shape: wf-approval, data: {title: Check the contract, assigneeRule: 'role:hr', selfApproval: leader}}
        - {id: fork, shape: wf-parallel, data: {title: Prepare together}}
        - id: accounts
          shape: wf-task
          data:
            title: Create accounts
            queue: accounts
            maxAttempts: 3
            retryDelaySeconds: 60
            leaseSeconds: 120
            outputField: account
        - id: equipment
          shape: wf-approval
          data:
            title: Issue a laptop
            assigneeRule: role:it
            selfApproval: allow
            fieldPermissions: {laptop: write}
        - {id: join, shape: wf-parallel, data: {title: Ready to start}}
        - {id: week, shape: wf-timer, data: {title: First week, delayMinutes: 10080}}
        - {id: check-in, shape: wf-approval, data: {title: First-week check-in, assigneeRule: starter}}
        - {id: done, shape: wf-end, data: {title: Settled in}}
      edges:
        - {source: start, target: hr}
        - {source: hr, target: fork}
        - {source: fork, target: accounts}
        - {source: fork, target: equipment}
        - {source: accounts, target: join}
        - {source: equipment, target: join}
        - {source: join, target: week}
        - {source: week, target: check-in}
        - {source: check-in, target: done}
