inputs:
  - {field: amount, type: number}
  - {field: category, type: string}
outputs:
  - {name: approvers, type: people}
rows:
  - {when: [< 5000, '-'], then: [['role:procurement']]}
  - {when: ['>= 5000', '"Software"'], then: [['role:it', 'role:legal']]}
  - {when: ['>= 5000', not("Software")], then: [['role:legal']]}
