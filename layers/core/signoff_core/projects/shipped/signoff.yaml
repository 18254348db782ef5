queues: [accounts]
categories:
  money: {title: Money}
  people: {title: People, order: 1}
