by: [$starter.id]
period: 30
