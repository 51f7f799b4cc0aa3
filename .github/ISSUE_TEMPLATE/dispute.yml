name: Dispute a verdict
description: A verdict or its explanation looks wrong.
title: 'Dispute: '
body:
  - type: input
    id: claim
    attributes:
      label: Claim
      description: Its link on the site, or the study and the claim's name.
    validations:
      required: true
  - type: input
    id: run
    attributes:
      label: Run
      description: The runner class and the date at the top of the page, or the run's id.
    validations:
      required: true
  - type: dropdown
    id: fault
    attributes:
      label: What is wrong
      options:
        - A variant is written unfairly
        - The test does not match what the original claimed
        - The workload or the method favours one side
        - The explanation says more than the data shows
        - My own run gives another result
    validations:
      required: true
  - type: textarea
    id: evidence
    attributes:
      label: Evidence
      description: The lines or figures in question. For a run of your own, attach its results.csv and run.json.
    validations:
      required: true
  - type: textarea
    id: test
    attributes:
      label: What would settle it
      description: A variant or a control that would come out differently if you are right.
