process: expense
scenarios:
  - name: A small claim needs only the manager
    starter: alex
    input: {purpose: Taxi, amount: 5000}
    steps:
      - expect: {waiting: [lina]}
      - approve: lina
      - expect: {status: approved}
  - name: Above 5,000, everyone in finance signs
    starter: alex
    input: {purpose: Conference, amount: 5000.01}
    steps:
      - approve: lina
      - expect: {waiting: [fang, sofia]}
      - approve: sofia
      - expect: {status: running}
      - approve: fang
      - expect: {status: approved}
  - name: Nobody can pass a claim to the claimant
    starter: alex
    input: {purpose: Chair, amount: 900}
    steps:
      - transfer: {by: lina, user: alex}
        refused: PERMISSION_DENIED
      - reject: {by: lina, comment: Please take one from the office}
      - expect: {status: rejected}
