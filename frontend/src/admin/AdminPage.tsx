import { Lock } from "lucide-react";
import { lazy, Suspense } from "react";
import { Navigate, NavLink, useParams } from "react-router";
import { useRole } from "@/account/session";
import { Empty, Loading, NotFound } from "@/ui/states";
import classes from "./AdminPage.module.css";

const TABS = [
  { name: "people", label: "People", Content: lazy(() => import("./PeoplePage")) },
  { name: "keys", label: "Keys", Content: lazy(() => import("./KeysPage")) },
  { name: "alerts", label: "Alerts", Content: lazy(() => import("@/alerts/AlertsPage")) },
  { name: "audit", label: "Audit log", Content: lazy(() => import("./AuditPage")) },
  { name: "system", label: "System", Content: lazy(() => import("@/system/SystemPage")) },
];

export default function AdminPage() {
  const { tab } = useParams();
  if (!useRole()("admin")) {
    return (
      <Empty icon={Lock} title="This page is for administrators">
        Ask an administrator if you need something changed.
      </Empty>
    );
  }
  if (!tab) return <Navigate to="/admin/people" replace />;
  const Content = TABS.find(({ name }) => name === tab)?.Content;
  return (
    <>
      <nav aria-label="Administration" className={classes.tabs}>
        {TABS.map(({ name, label }) => (
          <NavLink key={name} to={`/admin/${name}`} className={classes.tab}>
            {label}
          </NavLink>
        ))}
      </nav>
      <Suspense key={tab} fallback={<Loading />}>
        {Content ? <Content /> : <NotFound what="page" />}
      </Suspense>
    </>
  );
}
