name: xiandao
version: "1.7.0"
config-version: 2
profile: xiandao

models:
  xiandao:
    +materialized: table
    stg:
      +materialized: ephemeral
