# The data-cleaning server. From the repository's root:
#   docker build -f docker/cleaning.Dockerfile -t dataclaw-cleaning . && docker run -p 127.0.0.1:7860:7860 dataclaw-cleaning
ARG BASE_IMAGE=python:3.11-slim
FROM ${BASE_IMAGE}
COPY pyproject.toml README.md LICENSE /src/
COPY pytest_dataclaw /src/pytest_dataclaw
COPY tasks/cleaning /src/tasks/cleaning
COPY docker /src/docker
RUN pip install --no-cache-dir /src && rm -r /src
USER 1000
EXPOSE 7860
CMD ["dce", "serve", "--host", "0.0.0.0"]
