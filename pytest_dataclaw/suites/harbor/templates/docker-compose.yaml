services:
  main:
    # Without an init process, Docker waits 10 seconds to stop it.
    init: true
    depends_on:
      {{ layout.SERVICE }}:
        condition: service_healthy
    volumes:
      - workspace:{{ layout.WORKSPACE }}
      - claw:{{ socket_folder }}:ro
  {{ layout.SERVICE }}:
    build:
      context: .
      target: {{ layout.SERVICE }}
    init: true
    network_mode: none
    # The agent's SQL and programs run here, in bubblewrap sandboxes that hide the answers. Docker's defaults forbid those.
    cap_add: [SYS_ADMIN]
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
    volumes:
      - workspace:{{ layout.WORKSPACE }}
      - claw:{{ socket_folder }}
    healthcheck:
      test: [CMD, test, -e, {{ layout.OPENED }}]
      interval: 2s
      retries: 900
volumes:
  claw:
  workspace:
    driver_opts: {type: tmpfs, device: tmpfs, o: "size={{ task.disk_mb }}m,mode=755"}
