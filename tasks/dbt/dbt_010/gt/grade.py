OUTPUTS = ("ads_supplier_settlement", "dwd_receipt", "dim_supplier", "dim_store", "dim_sku")


def rule_only_staging_reads_the_sources(result):
    project = result.lineage
    for model in sorted(set().union(*map(project.upstream, OUTPUTS))):
        read = project.reads(model)
        if read & project.sources:
            assert read == {f"ods.{model.removeprefix('stg_')}"} and model.startswith("stg_"), (
                f"{model} 读取了 {'、'.join(sorted(read))}"
            )
