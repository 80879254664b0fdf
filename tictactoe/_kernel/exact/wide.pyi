from .narrow import ExactSearch as ExactSearch
