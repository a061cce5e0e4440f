"""Counting a long YAML file's values with libyaml, which is twenty times quicker than our reader.

It knows only YAML 1.1, so it reads nothing for us. Whatever it cannot parse is left to the reader.
"""

from contextlib import suppress

from battlesim.inputs.entries import DEEPEST


def line_past(text: str, most: int) -> int | None:
    """The line, from 0, at which there are more than `most` values. An alias counts as one."""
    if len(text) <= most:
        return None
    import yaml

    if not yaml.__with_libyaml__:
        return None
    values = 0
    is_key: list[bool | None] = [None]
    """For each open mapping, whether a key comes next. None stands for a list."""
    with suppress(yaml.YAMLError, UnicodeError):
        for event in yaml.parse(text, yaml.CBaseLoader):
            if isinstance(event, yaml.CollectionEndEvent):
                is_key.pop()
            elif isinstance(event, yaml.NodeEvent):
                values += not is_key[-1]
                is_key[-1] = None if is_key[-1] is None else not is_key[-1]
                if values > most:
                    return int(event.start_mark.line)
                if isinstance(event, yaml.CollectionStartEvent):
                    is_key.append(isinstance(event, yaml.MappingStartEvent) or None)
                if len(is_key) > DEEPEST + 2:
                    break
    return None
