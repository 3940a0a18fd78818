import { Select, Tabs } from "@mantine/core";
import { ChartNoAxesColumn, Images, Lock, PackageCheck, PenLine } from "lucide-react";
import { lazy, Suspense } from "react";
import { useNavigate, useParams } from "react-router";
import { useRole, useSession } from "@/account/session";
import type { Source } from "@/api/types";
import { sourceOptions, useSources } from "@/sources/queries";
import { Page } from "@/ui/Page";
import { Empty, Loaded, Loading, NotFound } from "@/ui/states";
import { useAddress } from "@/ui/useAddress";
import { labLink, Scope } from "./scope";

const TABS = [
  { name: "examples", label: "Examples", icon: Images, Content: lazy(() => import("./examples/ExamplesTab")) },
  { name: "draw", label: "Draw", icon: PenLine, Content: lazy(() => import("./draw/DrawTab")) },
  { name: "compare", label: "Compare", icon: ChartNoAxesColumn, Content: lazy(() => import("./compare/CompareTab")) },
  { name: "use", label: "Use", icon: PackageCheck, Content: lazy(() => import("./use/UseTab")) },
];

function Lab({ sources }: { sources: Source[] }) {
  const { tab = "draw" } = useParams();
  const [address] = useAddress();
  const navigate = useNavigate();
  const hasAll = useSession().data?.every_source;
  const named = sources.find(({ id }) => String(id) === address.source) ?? sources[0];
  const scope = hasAll && address.source === "all" ? undefined : named.id;
  const Content = TABS.find(({ name }) => name === tab)?.Content;
  if (!Content) return <NotFound what="page" />;

  const choice = sources.length > 1 && (
    <Select
      aria-label="Source"
      size="xs"
      allowDeselect={false}
      searchable={sources.length > 10}
      data={[...sourceOptions(sources), ...(hasAll ? [{ value: "all", label: "All sources" }] : [])]}
      value={String(scope ?? "all")}
      onChange={(value) => navigate(labLink(tab, Number(value) || undefined))}
    />
  );
  return (
    <Page title="Lab" about="Train a model on faces from your own cameras, and see how it decides." actions={choice}>
      <Tabs value={tab} onChange={(name) => name && navigate(labLink(name, scope))}>
        <Tabs.List mb="sm" style={{ flexWrap: "nowrap" }}>
          {TABS.map(({ name, label, icon: Icon }) => (
            <Tabs.Tab key={name} value={name} px={{ base: 8, sm: "md" }} leftSection={<Icon />}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={tab}>
          <Scope value={scope}>
            <Suspense key={`${tab} ${scope}`} fallback={<Loading />}>
              <Content />
            </Suspense>
          </Scope>
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}

export default function LabPage() {
  const allowed = useRole()("analyst");
  return (
    <Loaded query={useSources()}>
      {(sources) =>
        allowed && sources.length ? (
          <Lab sources={sources} />
        ) : (
          <Empty icon={Lock} title="The lab is for analysts">
            Ask an administrator for the analyst role, and for a source to work on.
          </Empty>
        )
      }
    </Loaded>
  );
}
