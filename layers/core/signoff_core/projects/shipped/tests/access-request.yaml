process: access-request
scenarios:
  - name: An administrator needs the CEO, and the access ends on time
    starter: alex
    input: {system: Billing, level: Administrator, until: "2027-03-31T17:00:00Z", reason: The migration}
    steps:
      - approve: lina
      - approve: ming
      - approve: wei
      - expect: {waiting: []}
      - advance: 31d
      - approve: wei
      - expect: {status: approved}
