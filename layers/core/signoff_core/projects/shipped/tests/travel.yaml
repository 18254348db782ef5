process: travel
scenarios:
  - name: A cheap trip at home needs only the manager
    starter: alex
    input: {destination: Leeds, first_day: 2027-03-10, last_day: 2027-03-11, cost: 3000}
    steps:
      - approve: lina
      - expect: {status: approved}
  - name: A trip abroad also goes to finance
    starter: alex
    input: {destination: Berlin, abroad: true, first_day: 2027-03-10, last_day: 2027-03-11, cost: 400}
    steps:
      - approve: lina
      - expect: {waiting: [fang, sofia]}
