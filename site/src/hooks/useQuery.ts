import { useHistory } from '@docusaurus/router';
import { useHistorySelector } from '@docusaurus/theme-common';

/** `undefined` takes a key out of the query. */
type SetQuery = (changes: Record<string, string | undefined>) => void;

interface Query {
  get: (key: string) => string | undefined;
  set: SetQuery;
}

/** State that lives in the URL, so that a link keeps it. It is empty in the built HTML and while that hydrates. */
export function useQuery(prefix = ''): Query {
  const history = useHistory();
  const search = useHistorySelector(({ location }) => location.search);
  return {
    get: (key) => new URLSearchParams(search).get(prefix + key) ?? undefined,
    set(changes): void {
      const { search: before, hash } = history.location;
      const query = new URLSearchParams(before);
      for (const [key, value] of Object.entries(changes)) {
        if (value === undefined) query.delete(prefix + key);
        else query.set(prefix + key, value);
      }
      // Docusaurus scrolls on any navigation that does not change the query alone.
      if (`${query}` !== `${new URLSearchParams(before)}`) history.replace({ search: `${query}`, hash });
    },
  };
}
