// What each operator does, and which of its arguments name data. A new operator is a row.

import type { Concept, Strategy } from "../../../graph/model.ts";
import type { Database, Files, Operator, Table } from "./operator.ts";

const typed = (engine: string, prefix: string = engine): Database => ({
  engine,
  connection: [`${prefix}_conn_id`, "conn_id"],
  fallback: `${prefix}_default`,
  database: "database",
});

const ANY: Database = { connection: ["conn_id"], database: "database" };
const POSTGRES = typed("postgres");
const MYSQL = typed("mysql");
const MSSQL = typed("sqlserver", "mssql");
const ORACLE = typed("oracle");
const SNOWFLAKE = { ...typed("snowflake"), schema: "schema" };
const REDSHIFT = { ...typed("redshift"), database: "database|redshift_data_api_kwargs.database" };
const REDSHIFT_TABLE = { ...REDSHIFT, schema: "schema" };
const DATABRICKS = { ...typed("databricks"), database: "catalog", schema: "schema" };
const BIGQUERY: Database = {
  engine: "bigquery",
  connection: ["gcp_conn_id", "bigquery_conn_id"],
  fallback: "google_cloud_default",
  database: "project_id",
};
const ATHENA: Database = {
  connection: ["aws_conn_id"],
  fallback: "aws_default",
  schema: "database",
};
const untyped = (prefix: string): Database => ({ ...typed(prefix), engine: undefined });

const s3 = (container: string, key: string, more?: Partial<Files>): Files => ({
  store: "s3",
  container,
  key,
  ...more,
});
const gcs = (container: string, key: string, more?: Partial<Files>): Files => ({
  store: "gcs",
  container,
  key,
  ...more,
});
const blob = (key: string, more?: Partial<Files>): Files => ({
  store: "azure_storage",
  container: "container_name",
  key,
  ...more,
});
const table = (name: string, database: Database): Table => ({ table: name, in: database });
const PREFIX = { prefix: true } as const;
const within = (argument: string, ...keys: string[]): string =>
  keys.map((key) => `${argument}.${key}`).join("|");

const row = (concept: Concept, strategy: Strategy) => (more?: Partial<Operator>): Operator => ({
  concept,
  strategy,
  ...more,
});
const copy = row("copy_data", "agentic");
const sensor = row("wait", "agentic");
const branch = row("branch", "agentic");
const chore = row("script", "agentic");
const script = (...runs: NonNullable<Operator["runs"]>): Operator => chore({ runs });
const sql = (database: Database, argument = "sql"): Partial<Operator> => ({
  sql: { argument, in: database },
});
const query = (database: Database, argument?: string): Operator =>
  row("query", "deterministic")(sql(database, argument));
const check = (name: string, database: Database): Operator =>
  row("query", "agentic")({ reads: [table(name, database)] });
const FUNCTION: Partial<Operator> = { runs: ["function", "python_callable"] };
const toGcs = (database: Database): Operator =>
  copy({ ...sql(database), writes: [gcs("bucket", "filename")] });

// Each key lists the operators that share the row, without the word "Operator".
const ROWS: Record<string, Operator> = {
  "Empty Dummy": row("wait", "deterministic")(),
  "TimeSensor TimeDeltaSensor DateTimeSensor WaitSensor": row("wait", "deterministic")(),
  "ExternalTaskSensor ExternalTaskMarker DayOfWeekSensor FileSensor": sensor(),
  "TriggerDagRun SubDag": row("run_workflow", "deterministic")(),
  "Python PythonVirtualenv ExternalPython @task @asset": row("script", "agentic")(FUNCTION),
  "BranchPython BranchPythonVirtualenv BranchExternalPython ShortCircuit @task.branch @task.short_circuit @task.branch_virtualenv @task.branch_external_python":
    branch(FUNCTION),
  "PythonSensor @task.sensor": sensor(FUNCTION),
  "BranchDateTime BranchDayOfWeek LatestOnly": branch(),
  "Bash": row("script", "deterministic")({ runs: ["script", "bash_command"] }),
  "BashSensor": sensor({ runs: ["script", "bash_command"] }),
  "SSH": script("script", "command"),
  "Docker KubernetesPod GKEStartPod GKEPod EksPod": script("container", "image"),
  "SparkSubmit": script("job", "application"),
  "GlueJob AwsGlueJob Batch AwsBatch AWSBatch": script("job", "job_name"),
  "EcsRunTask Ecs ECS": script("container", "task_definition"),
  "LambdaInvokeFunction": script("function", "function_name"),
  "DbtCloudRunJob": script("job", "job_id"),
  "AzureDataFactoryRunPipeline": script("job", "pipeline_name"),
  "Http SimpleHttp": script("web_call", "endpoint"),
  "HttpSensor": sensor({ runs: ["web_call", "endpoint"] }),
  "Email SlackWebhook SlackAPIPost S3CreateBucket GCSCreateBucket BigQueryCreateEmptyDataset":
    chore(),
  "Papermill": row("notebook", "agentic")({ runs: ["notebook", "input_nb"] }),
  "DatabricksNotebook": row("notebook", "deterministic")({ runs: ["notebook", "notebook_path"] }),
  "DatabricksSubmitRun DatabricksSubmitRunDeferrable DatabricksTask": row(
    "notebook",
    "deterministic",
  )({
    runs: [
      "notebook",
      [
        "notebook_task.notebook_path",
        "spark_python_task.python_file",
        "spark_jar_task.main_class_name",
      ].flatMap((path) => [path, `json.${path}`, `task_config.${path}`]).join("|"),
    ],
  }),
  "DatabricksRunNow DatabricksRunNowDeferrable": row("script", "deterministic")({
    runs: ["job", "job_id|job_name|json.job_id|json.job_name"],
  }),
  "_CreateDatabricksWorkflow": row("script", "deterministic")(),

  "SQLExecuteQuery SQLCheck SQLValueCheck SQLThresholdCheck Check ValueCheck": query(ANY),
  "SQLColumnCheck SQLTableCheck SQLIntervalCheck": check("table", ANY),
  "SqlSensor": sensor(sql(ANY)),
  "BranchSQL BranchSql": branch(sql(ANY)),
  "Postgres": query(POSTGRES),
  "MySql": query(MYSQL),
  "MsSql": query(MSSQL),
  "Oracle": query(ORACLE),
  "Snowflake SnowflakeSqlApi SnowflakeCheck SnowflakeValueCheck": query(SNOWFLAKE),
  "RedshiftSQL": query(REDSHIFT),
  "DatabricksSql": query(DATABRICKS),
  "DatabricksSqlSensor": sensor(sql(DATABRICKS)),
  "Sqlite": query(untyped("sqlite")),
  "Jdbc": query(untyped("jdbc")),
  "Trino": query(untyped("trino")),
  "Vertica": query(untyped("vertica")),
  "Teradata": query(typed("teradata")),
  "Hive": query({
    connection: ["hive_cli_conn_id"],
    fallback: "hive_cli_default",
    schema: "schema",
  }, "hql"),
  "Athena AWSAthena": query(ATHENA, "query"),
  "BigQuery BigQueryExecuteQuery": {
    ...query(BIGQUERY),
    writes: [table("destination_dataset_table", BIGQUERY)],
  },
  "BigQueryCheck BigQueryValueCheck": query(BIGQUERY),
  "BigQueryInsertJob": {
    ...query(BIGQUERY, "configuration.query.query"),
    reads: [
      table(
        within("configuration", "copy.sourceTable", "copy.sourceTables", "extract.sourceTable"),
        BIGQUERY,
      ),
      gcs("", "configuration.load.sourceUris"),
    ],
    writes: [
      table(
        within(
          "configuration",
          "query.destinationTable",
          "load.destinationTable",
          "copy.destinationTable",
        ),
        BIGQUERY,
      ),
      gcs("", within("configuration.extract", "destinationUri", "destinationUris")),
    ],
  },
  "BigQueryTableExistenceSensor BigQueryTablePartitionExistenceSensor BigQueryTableSensor": sensor({
    reads: [table("table_id", { ...BIGQUERY, schema: "dataset_id" })],
  }),
  "BigQueryColumnCheck BigQueryTableCheck BigQueryIntervalCheck": check("table", BIGQUERY),
  "BigQueryDeleteTable BigQueryTableDelete": chore({
    removes: [table("deletion_dataset_table", BIGQUERY)],
  }),

  "S3KeySensor": sensor({
    reads: [s3("bucket_name", "bucket_key", { wildcardFlag: "wildcard_match" })],
  }),
  "GCSObjectExistenceSensor GCSObjectUpdateSensor GCSObjectSensor GCSObjectUpdatedSensor": sensor({
    reads: [gcs("bucket", "object")],
  }),
  "GCSObjectsWithPrefixExistenceSensor GCSPrefixSensor": sensor({
    reads: [gcs("bucket", "prefix", PREFIX)],
  }),
  "S3PrefixSensor": sensor({ reads: [s3("bucket_name", "prefix", PREFIX)] }),
  "WasbBlobSensor": sensor({ reads: [blob("blob_name")] }),
  "WasbPrefixSensor": sensor({ reads: [blob("prefix", PREFIX)] }),

  "S3CreateObject": copy({ writes: [s3("s3_bucket", "s3_key")] }),
  "S3CopyObject": copy({
    reads: [s3("source_bucket_name", "source_bucket_key")],
    writes: [s3("dest_bucket_name", "dest_bucket_key")],
  }),
  "S3FileTransform": copy({ reads: [s3("", "source_s3_key")], writes: [s3("", "dest_s3_key")] }),
  "S3DeleteObjects": chore({ removes: [s3("bucket", "keys"), s3("bucket", "prefix", PREFIX)] }),
  "LocalFilesystemToS3": copy({ writes: [s3("dest_bucket", "dest_key")] }),
  "SFTPToS3 FTPToS3 HttpToS3": copy({ writes: [s3("s3_bucket", "s3_key")] }),
  "S3ToSFTP S3ToFTP": copy({ reads: [s3("s3_bucket", "s3_key")] }),
  "SqlToS3": copy({
    ...sql({ connection: ["sql_conn_id"], hook: "sql_hook_params" }, "query"),
    writes: [s3("s3_bucket", "s3_key")],
  }),
  "S3ToSql": copy({
    reads: [s3("s3_bucket", "s3_key")],
    writes: [
      table("table", {
        connection: ["sql_conn_id"],
        fallback: "sql_default",
        schema: "schema",
        hook: "sql_hook_params",
      }),
    ],
  }),
  "S3ToRedshift S3ToRedshiftTransfer": copy({
    reads: [s3("s3_bucket", "s3_key", PREFIX)],
    writes: [table("table", REDSHIFT_TABLE)],
  }),
  "RedshiftToS3 RedshiftToS3Transfer": copy({
    ...sql(REDSHIFT, "select_query"),
    reads: [{ ...table("table", REDSHIFT_TABLE), unless: "select_query" }],
    writes: [s3("s3_bucket", "s3_key", PREFIX)],
  }),
  "DatabricksCopyInto": copy({
    writes: [table("table_name", DATABRICKS)],
    runs: ["stage", "file_location"],
  }),
  "SQLInsertRows": copy({ writes: [table("table_name", { ...ANY, schema: "schema" })] }),
  "S3ToSnowflake CopyFromExternalStageToSnowflake": copy({
    writes: [table("table", SNOWFLAKE)],
    runs: ["stage", "stage"],
  }),
  "GenericTransfer": copy({
    ...sql({ connection: ["source_conn_id"], hook: "source_hook_params" }),
    writes: [
      table("destination_table", {
        connection: ["destination_conn_id"],
        hook: "destination_hook_params",
      }),
    ],
  }),
  "LocalFilesystemToGCS FileToGCS": copy({ writes: [gcs("bucket", "dst")] }),
  "GCSToLocalFilesystem": copy({ reads: [gcs("bucket", "object_name")] }),
  "GCSToGCS": copy({
    reads: [gcs("source_bucket", "source_object|source_objects", PREFIX)],
    writes: [
      gcs(
        "destination_bucket|source_bucket",
        "destination_object|source_object|source_objects",
        PREFIX,
      ),
    ],
  }),
  "GCSDeleteObjects GCSDelete": chore({
    removes: [gcs("bucket_name", "objects"), gcs("bucket_name", "prefix", PREFIX)],
  }),
  "GCSToBigQuery": copy({
    reads: [gcs("bucket", "source_objects")],
    writes: [table("destination_project_dataset_table", BIGQUERY)],
  }),
  "BigQueryToGCS": copy({
    reads: [table("source_project_dataset_table", BIGQUERY)],
    writes: [gcs("", "destination_cloud_storage_uris")],
  }),
  "BigQueryToBigQuery": copy({
    reads: [table("source_project_dataset_tables", BIGQUERY)],
    writes: [table("destination_project_dataset_table", BIGQUERY)],
  }),
  "PostgresToGCS": toGcs(POSTGRES),
  "MySQLToGCS MySqlToGCS": toGcs(MYSQL),
  "MSSQLToGCS MsSqlToGCS": toGcs(MSSQL),
  "OracleToGCS": toGcs(ORACLE),
  "LocalFilesystemToWasb FileToWasb": copy({ writes: [blob("blob_name")] }),
  "WasbDeleteBlob": chore({ removes: [blob("blob_name", { prefix: "is_prefix" })] }),
};

const OPERATORS = new Map(
  Object.entries(ROWS).flatMap(([names, row]) =>
    names.split(" ").map((name) => [name, row] as const)
  ),
);

/** An operator's name as the table has it. Older names spell out `GCS`. */
export function shortName(operator: string): string {
  return operator.replace(/(Operator)?(Async)?$/, "").replace(/(Google)?CloudStorage/g, "GCS");
}

/** What an operator does. One without a row is placed by its name, and its data is out of sight. */
export function operatorNamed(operator: string): Operator {
  const name = shortName(operator);
  const known = OPERATORS.get(name) ?? (name.startsWith("@") ? OPERATORS.get("@task") : undefined);
  if (known) return known;
  const concept = name.endsWith("Sensor")
    ? "wait"
    : name.includes("Branch")
    ? "branch"
    : /[A-Za-z\d]To[A-Z]/.test(name)
    ? "copy_data"
    : "script";
  return { concept, strategy: "unsupported", runs: ["operator"] };
}
