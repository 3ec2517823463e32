"""What a C compiler cannot know: which objects there are, how large, and which fields never change.

self.used[v]    in general:      load self.used; load its size; check v; load its items; load items[v]
                with `facts`:    check v < 13; load base[192 + v]
"""
