import { useHistory } from '@docusaurus/router';
import useDocusaurusContext from '@docusaurus/useDocusaurusContext';
import clsx from 'clsx';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from 'react';
import { useEarlyInput } from '../../hooks/useEarlyInput.ts';
import { LoadFailure } from '../ui/LoadFailure.tsx';
import { Excerpt } from './Excerpt.tsx';
import styles from './Search.module.css';
import { useSearch } from './useSearch.ts';

const MOST_SHOWN = 6;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** The navbar's search, after WAI-ARIA's pattern of a combobox with a list. */
export function SearchBox(): ReactNode {
  const history = useHistory();
  const { baseUrl } = useDocusaurusContext().siteConfig;
  const id = useId();
  const [query, setQuery] = useState('');
  const [isWanted, setWanted] = useState(false);
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(0);
  const { hits, status, failure, retry } = useSearch(query, isWanted);

  const open = (text: string): void => {
    setQuery(text);
    setActive(0);
    setWanted(true);
    setOpen(true);
    if (failure) retry();
  };
  const input = useEarlyInput<HTMLInputElement>(
    (field) => field === document.activeElement && open(field.value),
  );

  useEffect(() => {
    const focus = (event: globalThis.KeyboardEvent): void => {
      if (event.key !== 'k' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      input.current?.select();
    };
    addEventListener('keydown', focus);
    return () => removeEventListener('keydown', focus);
  }, [input]);

  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' });
  }, [id, active]);

  const allResults = `/search/?${new URLSearchParams({ q: query })}`;
  const options = [
    ...hits.slice(0, MOST_SHOWN).map((hit) => ({ path: hit.path, title: hit.title, hit })),
    ...(hits.length > MOST_SHOWN
      ? [{ path: allResults, title: `See all ${hits.length} results`, hit: undefined }]
      : []),
  ];
  const isListed = isOpen && options.length > 0;
  const go = (path: string): void => {
    input.current?.blur();
    setOpen(false);
    history.push(baseUrl + path.slice(1));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (event.key === 'Escape') setOpen(false);
    if (!step || options.length === 0 || event.nativeEvent.isComposing) return;
    event.preventDefault();
    setActive(isOpen ? (active + step + options.length) % options.length : 0);
    setOpen(true);
  };

  return (
    <form
      role="search"
      action={`${baseUrl}search/`}
      className={clsx('navbar__search', styles.box)}
      onSubmit={(event) => {
        event.preventDefault();
        if (failure) retry();
        else if (query.trim()) go(isListed ? options[active]!.path : allResults);
      }}
      onBlur={({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget) || setOpen(false)}
    >
      <input
        ref={input}
        name="q"
        className="navbar__search-input"
        placeholder="Search"
        autoComplete="off"
        spellCheck={false}
        role="combobox"
        aria-label="Search"
        aria-autocomplete="list"
        aria-expanded={isListed}
        aria-controls={isListed ? id : undefined}
        aria-activedescendant={isListed ? `${id}-${active}` : undefined}
        value={query}
        onFocus={() => open(query)}
        onChange={({ target }) => open(target.value)}
        onKeyDown={onKeyDown}
      />
      {/* A press inside must not take the focus from the field, which would close it before the click. */}
      <div
        className={styles.popup}
        hidden={!isOpen || !(status || failure)}
        onMouseDown={(event) => event.preventDefault()}
      >
        <p role="status">{status}</p>
        <LoadFailure what="The search" failure={failure} retry={() => (input.current?.focus(), retry())} />
        {isListed && (
          <ul id={id} role="listbox" aria-label="Results">
            {options.map(({ path, title, hit }, index) => (
              <li
                key={index}
                id={`${id}-${index}`}
                role="option"
                aria-selected={index === active}
                onMouseMove={() => setActive(index)}
                onClick={() => go(path)}
              >
                <strong>{title}</strong>
                {hit && <Excerpt hit={hit} />}
              </li>
            ))}
          </ul>
        )}
      </div>
    </form>
  );
}
