# For `dagster dev -w workspace.yaml`. `plusminus ui` writes its own into the home.
telemetry:
  enabled: false
