import { useCallback, useState, type RefCallback } from 'react';

/** The width in pixels of the element that gets the ref. */
export function useWidth(): [RefCallback<Element>, number] {
  const [width, setWidth] = useState(300);
  const ref = useCallback((element: Element) => {
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    setWidth(element.clientWidth);
    return () => observer.disconnect();
  }, []);
  return [ref, width];
}
