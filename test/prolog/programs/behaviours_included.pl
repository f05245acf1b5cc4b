included(1).
included(2).
included_then_dynamic(1).
:- dynamic dynamic_by_include/1.
