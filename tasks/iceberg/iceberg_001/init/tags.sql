ALTER TABLE lake.tickets CREATE TAG sla_report;
