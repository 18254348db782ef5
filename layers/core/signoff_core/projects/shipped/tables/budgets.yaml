inputs:
  - {field: cost_centre, type: string}
outputs:
  - {name: limit, type: number}
rows:
  - {when: ['"Engineering"'], then: [200000]}
  - {when: [not("Engineering")], then: [40000]}
