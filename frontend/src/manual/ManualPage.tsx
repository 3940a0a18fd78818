import { NativeSelect, NavLink, Paper, Typography } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { type MouseEvent, useEffect, useMemo } from "react";
import { Link, useLocation, useNavigate, useParams } from "react-router";
import { NotFound } from "@/ui/states";
import classes from "./Manual.module.css";
import { htmlOf, PAGES } from "./pages";

function Text({ title, text }: (typeof PAGES)[number]) {
  const navigate = useNavigate();
  const { hash } = useLocation();
  const html = useMemo(() => ({ __html: htmlOf(text) }), [text]);
  useDocumentTitle(`${title} · Mien`);

  useEffect(() => {
    const heading = document.getElementById(hash.slice(1));
    if (!heading) return void scrollTo(0, 0);
    // Pictures above it push it down as they load.
    const loading = Array.from(document.images, (picture) => picture.decode());
    void Promise.allSettled(loading).then(() => heading.scrollIntoView());
  }, [hash, html]);

  /** Loading the whole application again would end the uploads under way. */
  function follow(event: MouseEvent) {
    const link = (event.target as Element).closest("a");
    if (link?.origin !== location.origin || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    void navigate(link.pathname + link.hash);
  }

  return <Typography component="article" className={classes.text} onClick={follow} dangerouslySetInnerHTML={html} />;
}

export default function ManualPage() {
  const { name = PAGES[0].name } = useParams();
  const navigate = useNavigate();
  const page = PAGES.find((page) => page.name === name);
  return (
    <div className={classes.manual}>
      <nav aria-label="Manual" className={classes.contents}>
        <NativeSelect
          hiddenFrom="sm"
          aria-label="Part of the manual"
          data={PAGES.map(({ name, title }) => ({ value: name, label: title }))}
          value={name}
          onChange={(event) => navigate(`/manual/${event.target.value}`)}
        />
        {PAGES.map((one) => (
          <NavLink
            key={one.name}
            component={Link}
            visibleFrom="sm"
            to={`/manual/${one.name}`}
            label={one.title}
            aria-current={one === page ? "page" : undefined}
          />
        ))}
      </nav>
      <Paper withBorder p={{ base: "md", sm: "xl" }} miw={0}>
        {page ? <Text {...page} /> : <NotFound what="part of the manual" />}
      </Paper>
    </div>
  );
}
