import { engineRules } from "../../../asset/engine.ts";
import type { Store } from "../../../asset/store.ts";

/** The family of store that a type of linked service reaches, and its engine or protocol. */
export type Connector = Pick<Store, "kind" | "engine">;

type Row = [kind: Store["kind"], engine: string | undefined, ...types: string[]];

// deno-fmt-ignore
const ROWS: Row[] = [
  ["azure_storage", undefined, "AzureBlobStorage", "AzureStorage", "AzureBlobFS"],
  ["s3", undefined, "AmazonS3"],
  ["s3", "s3_compatible", "AmazonS3Compatible", "OracleCloudStorage"],
  ["gcs", undefined, "GoogleCloudStorage"],

  ["files", "sftp", "Sftp"],
  ["files", "ftp", "FtpServer"],
  ["files", "smb", "FileServer", "AzureFileStorage"],
  ["files", "hdfs", "Hdfs"],
  ["files", "http", "HttpServer", "RestService"],
  ["files", "adls_gen1", "AzureDataLakeStore"],
  ["files", "lakehouse", "LakeHouse"],

  ["database", "sqlserver", "AzureSqlDatabase", "AzureSqlMI", "AzureSqlDW", "SqlServer", "AmazonRdsForSqlServer"],
  ["database", "postgres", "PostgreSql", "PostgreSqlV2", "AzurePostgreSql"],
  ["database", "mysql", "MySql", "AzureMySql", "MariaDB", "AzureMariaDB"],
  ["database", "oracle", "Oracle", "AmazonRdsForOracle"],
  ["database", "snowflake", "Snowflake", "SnowflakeV2"],
  ["database", "bigquery", "GoogleBigQuery", "GoogleBigQueryV2"],
  ["database", "redshift", "AmazonRedshift"],
  ["database", "db2", "Db2"],
  ["database", "teradata", "Teradata"],
  ["database", "databricks", "AzureDatabricksDeltaLake"],
  ["database", "cassandra", "Cassandra"],
  ["database", "cosmos", "CosmosDb"],
  ["database", "mongodb", "MongoDb", "MongoDbV2", "MongoDbAtlas", "CosmosDbMongoDbApi"],
  ["database", "kusto", "AzureDataExplorer"],

  ["service", "dynamics", "Dynamics", "DynamicsCrm", "DynamicsAX", "CommonDataServiceForApps"],
  ["service", "salesforce", "Salesforce", "SalesforceV2", "SalesforceServiceCloud", "SalesforceServiceCloudV2"],
  ["service", "odata", "OData"],
  ["service", "sharepoint", "SharePointOnlineList"],
  ["service", "azure_table", "AzureTableStorage"],
  ["service", "sap", "SapTable"],
];

const CONNECTORS = new Map<string, Connector>(
  ROWS.flatMap(([kind, engine, ...types]) =>
    types.map((type) => [type.toLowerCase(), { kind, engine }] as const)
  ),
);

/** The connector of a type of linked service, if it is known. */
export function connectorOf(type: string): Connector | undefined {
  return CONNECTORS.get(type.toLowerCase());
}

// A dataset's type tells the language of its queries even when its linked service is missing.
const DATASET_ENGINES: [RegExp, string][] = [
  [/^(?:AzureSql|SqlServer|AmazonRdsForSqlServer|SqlPool|DataWarehouse|Warehouse)/i, "sqlserver"],
  [/PostgreSql/i, "postgres"],
  [/MySql|MariaDB/i, "mysql"],
  [/OracleTable/i, "oracle"],
  [/^Snowflake/i, "snowflake"],
  [/^GoogleBigQuery/i, "bigquery"],
  [/^AzureDatabricks/i, "databricks"],
  [/MongoDb/i, "mongodb"],
  [/^(?:CosmosDb|DocumentDb)/i, "cosmos"],
  [/^(?:AzureDataExplorer|Kusto)/i, "kusto"],
  [/^(?:Dynamics|CommonDataService)/i, "dynamics"],
  [/^Salesforce/i, "salesforce"],
  [/^(?:OData|SharePoint|Office365|AzureTable|Sap(?!Hana))/i, "odata"],
];

/** The engine that a type of dataset implies, if any. */
export function datasetEngine(type: string): string | undefined {
  return DATASET_ENGINES.find(([pattern]) => pattern.test(type))?.[1];
}

const SERVICES = new Set(ROWS.filter(([kind]) => kind === "service").map(([, engine]) => engine));

/** Whether an engine's queries are SQL. Those of an unknown engine may be. */
export function speaksSql(engine: string | undefined): boolean {
  return !SERVICES.has(engine) && !engineRules(engine).ownLanguage;
}
