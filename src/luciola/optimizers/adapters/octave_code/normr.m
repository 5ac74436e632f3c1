function scaled = normr(x)
  % Scale each row to length 1, as MATLAB's Deep Learning Toolbox does. Octave has no such function,
  % and the multi-verse optimizer and its kin call it. A row of zeros gets equal entries.
  x(all(x == 0, 2), :) = 1;
  scaled = x ./ sqrt(sumsq(x, 2));
end
