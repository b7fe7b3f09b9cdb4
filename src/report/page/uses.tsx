import type { VNode } from "preact";
import { explainReason } from "../../asset/reason.ts";
import type { AssetUse } from "../../estate/describe.ts";
import { useAtlas } from "./atlas.ts";
import { lineageHref } from "./lineage/look.tsx";
import { assetNode, pipelineId } from "./lineage/network.ts";
import { AssetName, Name, Some, Tag } from "./parts.tsx";
import { here } from "./route.ts";

interface Props {
  pipeline: string;
  access: "reads" | "writes" | "removes";
  uses: AssetUse[];
}

/** What a pipeline reads, writes or removes, each leading to its lineage, and the tasks that do. */
export function Uses({ pipeline, access, uses }: Props): VNode {
  const user = useAtlas().network().nodes.get(pipelineId(pipeline));
  const role = access === "reads" ? "read" : "written";
  return (
    <Some of={uses} first={5}>
      {({ asset, proof, reason, tasks }) => {
        const node = user && access !== "removes" ? assetNode(user, role, asset) : undefined;
        return (
          <>
            <AssetName of={asset} to={node && lineageHref(node)} />
            {proof !== "identity" && (
              <small>
                <Tag tone={proof}>{proof}</Tag> {explainReason(reason)}
              </small>
            )}
            {tasks.length > 0 && (
              <div class="by">
                <Some of={tasks} first={1} inline>
                  {(task) => (
                    <a class="quiet" href={here({ task })}>
                      <Name of={task} />
                    </a>
                  )}
                </Some>
              </div>
            )}
          </>
        );
      }}
    </Some>
  );
}
