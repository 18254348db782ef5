"""yudao's Simple model, and the settings that its BPMN dialect shares with it."""
