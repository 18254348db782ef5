process: leave
scenarios:
  - name: A weekend does not count
    starter: alex
    input: {first_day: 2027-03-12, last_day: 2027-03-15}
    steps:
      - expect: {data: {days: 2}}
      - approve: lina
      - expect: {status: approved}
  - name: Long leave escalates when the manager is silent, and then goes to HR
    starter: alex
    input: {first_day: 2027-03-15, last_day: 2027-03-22}
    steps:
      - advance: 2d
      - expect: {waiting: [lina]}
      - advance: 2d
      - expect: {waiting: [ming]}
      - approve: ming
      - approve: jing
      - expect: {status: approved}
  - name: Leave with no working day is refused
    starter: alex
    input: {first_day: 2027-03-13, last_day: 2027-03-14}
    refused: INVALID_ARGUMENT
