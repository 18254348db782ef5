"""The approval subset of BPMN 2.0, in the yudao, Flowable and Camunda dialects."""
