import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../state/notices";

interface Answer<T> {
  value?: T;
  error?: string;
  /** Whether it is for the present inputs. Until then, the last one stays. */
  isCurrent: boolean;
}

/** The answer to a request that is made again whenever the inputs change. */
export function useAnswer<T>(ask: () => Promise<T> | undefined, inputs: unknown[]): Answer<T> {
  const key = JSON.stringify(inputs);
  const [answer, setAnswer] = useState<{ value?: T; error?: string; key?: string }>({});
  useEffect(() => {
    let isWanted = true;
    ask()?.then(
      (value) => isWanted && setAnswer({ value, key }),
      (error: unknown) => isWanted && setAnswer({ error: messageOf(error), key }),
    );
    return () => (isWanted = false);
  }, [key]);
  return { ...answer, isCurrent: answer.key === key };
}
