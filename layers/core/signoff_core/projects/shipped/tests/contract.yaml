process: contract
scenarios:
  - name: Legal must give a reason, and a large contract reaches the CEO
    starter: alex
    input: {party: Harbour, value: 100000, ends_on: 2029-01-01}
    steps:
      - approve: lina
      - approve: omar
        refused: INVALID_ARGUMENT
      - approve: {by: omar, comment: The liability is capped}
      - approve: fang
      - expect: {waiting: [ming]}
      - approve: ming
      - expect: {status: approved}
