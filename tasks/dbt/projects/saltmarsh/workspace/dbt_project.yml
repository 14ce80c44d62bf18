name: saltmarsh
version: "2.4.0"
config-version: 2
profile: saltmarsh

models:
  saltmarsh:
    staging:
      +materialized: view
    intermediate:
      +materialized: ephemeral
    marts:
      +materialized: table
