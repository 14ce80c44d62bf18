spec_version: 1
name: dataclaw-cleaning
version: 0.1.0
type: space
runtime: fastapi
app: pytest_dataclaw.kinds.cleaning.asgi:app
port: 7860
