process: onboarding
scenarios:
  - name: Accounts and a laptop are prepared together, and a check-in follows
    starter: lina
    input: {name: Priya Nair, job_title: Engineer}
    steps:
      - approve: jing
      - fail: accounts
      - advance: 5m
      - complete: {queue: accounts, output: {login: priya}}
      - approve: wei
      - expect: {waiting: [], data: {account.login: priya}}
      - advance: 1w
      - approve: lina
      - expect: {status: approved}
