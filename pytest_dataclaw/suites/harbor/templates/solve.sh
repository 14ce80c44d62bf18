#!/bin/sh
set -e
cd {{ layout.WORKSPACE }}
{% if task.reference.files %}
cp -R /solution/files/. .
{% endif %}
{{ task.reference.commands }}
