ARG BASE_IMAGE={{ base_image }}
FROM ${BASE_IMAGE} AS common
ENV DCE_CACHE=/var/cache/dataclaw
COPY requirements.txt {{ wheel }} /opt/dataclaw/
RUN python -m venv /opt/dataclaw \
    && /opt/dataclaw/bin/pip install --no-cache-dir -r /opt/dataclaw/requirements.txt /opt/dataclaw/{{ wheel }} \
    && /opt/dataclaw/bin/python -m {{ program }} install

# The engines, the task with its answers, and the grader.
FROM common AS {{ layout.SERVICE }}
{% if engines %}
RUN /opt/dataclaw/bin/python -m {{ program }} install {{ engines | join(" ") }}
{% endif %}
COPY service {{ layout.HOME }}
CMD ["/opt/dataclaw/bin/python", "-m", "{{ program }}", "serve"]

# The agent's container. No layer of it holds a task, since the wheel is built without the built-in ones.
FROM common AS main
RUN rm -r /opt/dataclaw && echo 'export PATH={{ base }}/bin:$PATH' > /etc/profile.d/dataclaw.sh
COPY claw.py {{ client_folder }}/
COPY claw /usr/local/bin/
RUN chmod 755 /usr/local/bin/claw
ENV PATH={{ base }}/bin:$PATH LANG=C.UTF-8 TZ=UTC
WORKDIR {{ layout.WORKSPACE }}
