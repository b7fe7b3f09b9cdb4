// What each operator does, and which of its arguments name data. A new operator is a row.

import type { Concept, Strategy } from "../../../graph/model.ts";

/** The arguments that name a database connection, of which the first that is given counts. */
export interface Database {
  engine?: string;
  connection: readonly string[];
  /** The connection id that the operator uses when none is given. */
  fallback?: string;
  database?: string;
  schema?: string;
}

/** The arguments that name files in an object store. */
export interface Files {
  store: "s3" | "gcs" | "azure_storage";
  container: string;
  key: string;
  /** Whether the key is only the start of the files' names, or a pattern when this flag is set. */
  prefix?: boolean;
  wildcardFlag?: string;
}

/** A table named by an argument. */
export interface Table {
  table: string;
  in: Database;
}

/** What is known of an operator. Dots lead into an argument that is a dict. */
export interface Operator {
  concept: Concept;
  strategy: Strategy;
  sql?: { argument: string; in: Database };
  reads?: (Files | Table)[];
  writes?: (Files | Table)[];
  removes?: (Files | Table)[];
  /** The kind of code that it runs out of sight, and the arguments that may name it. */
  runs?: [kind: string, ...names: string[]];
}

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
const REDSHIFT = { ...typed("redshift"), schema: "schema" };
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
const PREFIX = { prefix: true };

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
  "Docker KubernetesPod GKEStartPod EksPod": script("container", "image"),
  "SparkSubmit": script("job", "application"),
  "GlueJob Batch": script("job", "job_name"),
  "EcsRunTask": script("container", "task_definition"),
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
      "notebook_task.notebook_path",
      "json.notebook_task.notebook_path",
      "task_config.notebook_task.notebook_path",
      "spark_python_task.python_file",
      "spark_jar_task.main_class_name",
    ],
  }),
  "DatabricksRunNow DatabricksRunNowDeferrable": row("script", "deterministic")({
    runs: ["job", "job_id", "job_name", "json.job_id"],
  }),

  "SQLExecuteQuery SQLCheck SQLValueCheck SQLThresholdCheck": query(ANY),
  "SQLColumnCheck SQLTableCheck SQLIntervalCheck": check("table", ANY),
  "SqlSensor": sensor(sql(ANY)),
  "BranchSQL": branch(sql(ANY)),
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
    writes: [table("configuration.query.destinationTable", BIGQUERY)],
  },
  "BigQueryColumnCheck BigQueryTableCheck BigQueryIntervalCheck": check("table", BIGQUERY),
  "BigQueryDeleteTable": chore({ removes: [table("deletion_dataset_table", BIGQUERY)] }),

  "S3KeySensor": sensor({
    reads: [s3("bucket_name", "bucket_key", { wildcardFlag: "wildcard_match" })],
  }),
  "GCSObjectExistenceSensor GCSObjectUpdateSensor": sensor({ reads: [gcs("bucket", "object")] }),
  "GCSObjectsWithPrefixExistenceSensor": sensor({ reads: [gcs("bucket", "prefix", PREFIX)] }),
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
    ...sql({ connection: ["sql_conn_id"] }, "query"),
    writes: [s3("s3_bucket", "s3_key")],
  }),
  "S3ToSql": copy({
    reads: [s3("s3_bucket", "s3_key")],
    writes: [
      table("table", { connection: ["sql_conn_id"], fallback: "sql_default", schema: "schema" }),
    ],
  }),
  "S3ToRedshift": copy({
    reads: [s3("s3_bucket", "s3_key", PREFIX)],
    writes: [table("table", REDSHIFT)],
  }),
  "S3ToSnowflake CopyFromExternalStageToSnowflake": copy({
    writes: [table("table", SNOWFLAKE)],
    runs: ["stage", "stage"],
  }),
  "GenericTransfer": copy({
    ...sql({ connection: ["source_conn_id"] }),
    writes: [table("destination_table", { connection: ["destination_conn_id"] })],
  }),
  "LocalFilesystemToGCS": copy({ writes: [gcs("bucket", "dst")] }),
  "GCSToLocalFilesystem": copy({ reads: [gcs("bucket", "object_name")] }),
  "GCSDeleteObjects": chore({
    removes: [gcs("bucket_name", "objects"), gcs("bucket_name", "prefix", PREFIX)],
  }),
  "GCSToBigQuery GoogleCloudStorageToBigQuery": copy({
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
  "MySQLToGCS": toGcs(MYSQL),
  "MSSQLToGCS": toGcs(MSSQL),
  "OracleToGCS": toGcs(ORACLE),
  "LocalFilesystemToWasb": copy({ writes: [blob("blob_name")] }),
  "WasbDeleteBlob": chore({ removes: [blob("blob_name")] }),
};

const OPERATORS = new Map(
  Object.entries(ROWS).flatMap(([names, row]) =>
    names.split(" ").map((name) => [name, row] as const)
  ),
);

/** An operator's name as the table has it. */
export function shortName(operator: string): string {
  return operator.replace(/(Operator)?(Async)?$/, "");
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
