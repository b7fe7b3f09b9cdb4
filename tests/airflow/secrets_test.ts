import assert from "node:assert/strict";
import { read } from "./support.ts";

const SECRET = "fake-Secret-0042";

const PLACES = {
  "a keyword": `T("a", password="${SECRET}")`,
  "a constant passed to a keyword":
    `X = "${SECRET}"; T("a", password=X); BashOperator(task_id="b", bash_command=f"run {X}")`,
  "a value passed to a parameter by position":
    `(lambda api_key: T("a"))("${SECRET}"); BashOperator(task_id="b", bash_command="run ${SECRET}")`,
  "a literal in parts": `X = "fake-Sec" "ret-0042"; T("a", token=X, note="fake-\\x53ecret-0042")`,
  "a parameter's default": `d.params = {"db_password": op.Param("${SECRET}")}`,
  "a parameter under another name": `API_TOKEN = "${SECRET}"; d.params = {"x": [API_TOKEN]}`,
  "default_args": `d.default_args["env"] = {"PGPASSWORD": "${SECRET}"}`,
  "a description": `d.description = "Log in at https://me:${SECRET}@example.com/"`,
  "a command's URL":
    `BashOperator(task_id="a", bash_command="curl https://me:" + "${SECRET}" + "@example.com/")`,
  "SQL": `op.PostgresOperator(task_id="a", sql="create user u with password '${SECRET}'")`,
  "a table's name":
    `PASSWORD = "${SECRET}"; op.PostgresOperator(task_id="a", sql=f'select * from "{PASSWORD}"')`,
  "an asset's address": `T("a", outlets=[Asset("postgres://me:${SECRET}@db/x")])`,
  "a fallback": `T("a", note=os.getenv("DB_PASSWORD", "${SECRET}"))`,
  "a task's function":
    `PythonOperator(task_id="a", python_callable=lambda: connect(password="${SECRET}"))`,
  "a gap's source": `for n in os.environ: T(n, password="${SECRET}")`,
  "an id": `TOKEN = "${SECRET}"; T(TOKEN); T(TOKEN + os.getenv("X"))`,
  "a configuration file":
    `import json; c = json.load(open(os.path.dirname(__file__) + "/c.json")); d.params = {"x": c["password"]}`,
};

for (const [place, line] of Object.entries(PLACES)) {
  Deno.test(`a secret in ${place} is masked and reported`, () => {
    const code =
      `from airflow.providers.any import operators as op\nwith DAG("d") as d:\n    ${line}\n`;
    const found = read(code, { "c.json": { password: SECRET } });
    assert.doesNotMatch(JSON.stringify(found), /ecret-0042/);
    assert.deepEqual([
      ...new Set(found.findings.map(({ kind, severity }) => `${kind} ${severity}`)),
    ], ["inline_secret info"]);
  });
}

Deno.test("a weak password does not hide the names that it equals, and a template is no secret", () => {
  const { graphs: [graph], findings } = read(`with DAG("postgres"):
    T("postgres", password="postgres")
    T("b", password="{{ conn.db.password }}", token=Variable.get("token"))`);
  assert.deepEqual([graph.name, graph.tasks[0].task_key], ["postgres", "postgres"]);
  assert.deepEqual(findings.map(({ path }) => path), ["line 9"]);
});

Deno.test("a syntax error does not quote the file", () => {
  const { files } = read(`x = "${SECRET}" ${SECRET} ?`);
  assert.deepEqual([files[0].status, files[0].line], ["failed", 8]);
  assert.doesNotMatch(JSON.stringify(files), /Secret/);
});

Deno.test("a value that one file uses as a secret is masked in another", () => {
  const found = read(`from shared import X\nwith DAG("a"): T("a", password=X)`, {
    "shared.py": `X = "${SECRET}"`,
    "b.py": `from airflow import DAG\nfrom shared import X\nd = DAG("b", description=f"uses {X}")`,
  });
  assert.equal(found.graphs[1].description, "uses <masked>");
});
